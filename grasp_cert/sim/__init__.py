"""MuJoCo scenes, their contacts and the servo model."""
