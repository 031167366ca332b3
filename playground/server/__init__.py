"""The web server: its guard, its routes, and the services that pages share."""
