"""Scripts that run inside the sandbox. The bot never imports them, nor they the bot."""
