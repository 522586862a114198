"""The chase games: one set of rules, and the variants that make different games of it."""
