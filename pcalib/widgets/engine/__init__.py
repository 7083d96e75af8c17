"""The machinery of a live figure: its widget, script, style, controls and shapes."""
