"""What the Debug page does, without drawing."""
