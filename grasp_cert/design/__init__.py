"""The certificate before anything moves: can this grasp be certified, and what would help?"""
