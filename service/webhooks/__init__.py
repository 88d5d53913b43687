"""Webhooks: what a spectator sees of a table, posted to Discord, Slack or an integrator's program."""
