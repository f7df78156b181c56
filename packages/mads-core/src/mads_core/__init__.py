"""The rules, tools, missions and files of mads. Nothing here touches the network."""

__all__ = ["__version__"]

__version__ = "0.2.0"
