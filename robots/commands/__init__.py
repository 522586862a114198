"""What each subcommand of cpm-robots does."""
