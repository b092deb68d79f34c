"""Makes one table marker of the expressions of a table's cells."""

from cortex_reports.binding.table_markers.plan import TableMarkerPlan, table_marker_for

__all__ = ["TableMarkerPlan", "table_marker_for"]
