"""Charts, as plain Plotly descriptions. `static/charts.js` draws, themes and saves them all."""
