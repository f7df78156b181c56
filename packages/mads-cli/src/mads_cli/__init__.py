"""The `mads` command. Its modules import only click until a command runs, so that help is instant."""

__all__: list[str] = []
