"""Values as HTML, with no Streamlit. Plain strings are escaped, and only `Markup` counts as HTML."""
