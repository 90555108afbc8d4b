"""What prose says: of commands, failures, backends, hardware and versions."""
