"""The file that Google Ads Editor imports and exports."""

from mads_core.google.editor.writer import write_editor

__all__ = ["write_editor"]
