"""An event's name, time, place, kind and score. Arrays and frames only."""
