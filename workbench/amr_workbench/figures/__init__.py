"""Plain data in, Plotly figures out."""
