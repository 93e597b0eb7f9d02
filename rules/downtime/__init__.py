"""What takes days. Turns, previews, the planner and forecasts all run the one `Trainee`."""
