"""MuJoCo stepped: the simulator, its contacts, and the models of servos and sensors."""
