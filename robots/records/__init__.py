"""What is kept of games: move logs, which are both saves and replays, and scores."""
