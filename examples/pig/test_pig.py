from lichsim.testing import GameContract


class TestPig(GameContract):
    game = "pig"
    scenarios = [{}, {"safe_start": True}]
