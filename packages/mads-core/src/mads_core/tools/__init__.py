"""The toolsets of the plan and campaign missions."""
