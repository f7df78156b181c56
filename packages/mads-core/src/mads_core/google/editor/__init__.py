"""The file that Google Ads Editor imports and exports."""

from mads_core.google.editor.reader import EditorExport, read_editor
from mads_core.google.editor.writer import write_editor

__all__ = ["EditorExport", "read_editor", "write_editor"]
