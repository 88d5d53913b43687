"""What runs any game: the log, the conflict, rolling, play, corrections, audit and odds."""
