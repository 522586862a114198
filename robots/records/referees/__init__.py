"""What happens in a match by itself: timers, computer seats and fair dealing."""
