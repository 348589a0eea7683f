"""The training recipe, at a tiny scale.

What needs PyTorch is imported within each test, so that other suites can collect this file.
"""

import numpy as np
import pytest

from bura_coach.convert_model import read_format_1
from bura_coach.engine.kernel.scratch import Scratch
from bura_coach.engine.networks import model
from bura_rules.variants import THREE_CARD
from tools.training.dealing import standard_opening
from tools.training.mixed_play import chances_and_results
from tools.training.self_play import Batch, play_hands

pytestmark = [pytest.mark.release, pytest.mark.timeout(900)]


def brier_score(weights):
    nets, scratch = (
        model.VariantModel.of(weights).networks,
        Scratch.seeded(np.random.default_rng(1)),
    )
    return np.mean(
        np.diff(chances_and_results(nets, np.zeros(1), standard_opening(THREE_CARD), 2000, scratch))
        ** 2
    )


def test_a_short_run_mends_the_first_models_estimates_and_learns_to_call(tmp_path):
    from tools.training.train import FIRST_MODEL, train

    first = read_format_1(FIRST_MODEL)
    untrained = brier_score(first["three-card"])
    trained = train(first, tmp_path, 0.02, 1, "three-card")
    assert brier_score(trained) < 0.2 < 0.25 < untrained
    assert model.VariantModel.of(trained).has_learned_calls


def test_a_run_that_is_stopped_goes_on_to_the_same_weights(tmp_path, monkeypatch):
    import torch

    from tools.training import cards, learner
    from tools.training.train import FIRST_MODEL

    def run(checkpoint):
        start = read_format_1(FIRST_MODEL)["three-card"]
        return cards.learn_cards(THREE_CARD, start, 1600, 1, tmp_path / checkpoint)

    whole, descend, steps = run("whole.pt"), learner.Learner.descend, iter(range(3))
    with monkeypatch.context() as patched:
        patched.setattr(learner, "_CHECKPOINT_SECONDS", 0)
        patched.setattr(learner.Learner, "descend", lambda *given: (next(steps), descend(*given)))
        with pytest.raises(StopIteration):
            run("stopped.pt")
    assert torch.load(tmp_path / "stopped.pt")["step"] == 3
    np.testing.assert_equal(run("stopped.pt"), whole)


def test_the_sparse_layer_has_the_gradient_of_pytorchs_own():
    import torch

    from tools.training.networks import Network

    weights, batch = model.read(model.SHIPPED)["three-card"], Batch.with_room_for(5)
    nets, scratch = (
        model.VariantModel.of(weights).networks,
        Scratch.seeded(np.random.default_rng(1)),
    )
    play_hands(nets, np.zeros((0, 0), np.float32), standard_opening(THREE_CARD), 5, batch, scratch)
    net, examples = Network(weights.networks["critic"]), batch.positions.taken()
    features, offsets = map(torch.from_numpy, (examples.features, examples.offsets[:-1]))
    own = torch.nn.functional.embedding_bag(features, net.first, offsets, mode="sum")
    expected = torch.autograd.grad(net(own).sum(), net.first)
    torch.testing.assert_close(
        torch.autograd.grad(net(net.first_layer(examples)).sum(), net.first), expected
    )


def test_a_barely_trained_best_response_wins_about_half(tmp_path):
    from tools.training.best_response import exploit

    mean, *_ = exploit(model.SHIPPED, tmp_path, 0.003, "three-card")[
        "matches_won_by_reading_its_calls"
    ]
    assert mean == pytest.approx(0.5, abs=0.07)
