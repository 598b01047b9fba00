"""The Streamlit workbench: a thin layer over `Workspace` and `figures`."""
