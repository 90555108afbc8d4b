"""What unattended running must remember."""
