"""The web server: webhook, health, metrics and the dashboard."""
