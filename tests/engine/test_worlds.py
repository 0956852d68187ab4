"""Variants of a sampled world. `test_properties` tests the worlds themselves."""

from random import Random

import pytest

from pbem_engine.worlds import sample_world, variants
from tests.engine.first_round import after, to_raid
from tests.games import positions


@pytest.mark.parametrize("seed", range(8))
def test_every_variant_gives_the_same_view(seed):
    rng = Random(seed)
    for game in positions(seed):
        if game.over or rng.random() < 0.06:
            view = game.view(rng.randrange(4))
            world = sample_world(view, rng, lambda view, move: 1)
            found = variants(world, view, rng, 4, lambda view, move: 1)
            assert found and all(world.view(view.seat) == view for world, _ in found)


def test_variants_cover_each_way_the_cards_can_lie_and_are_weighed_by_the_model():
    view, rng = after(*to_raid("sail G2 hide A1", "patrol G3")), Random(1)

    def model(view, move):
        return 0.5 if str(move) == "patrol G3" else 1

    found = variants(sample_world(view, rng), view, rng, 60, model)
    chances = {(w.state.cards["red"], w.state.cards["warship"]): chance for w, chance in found}
    assert len(chances) == len(found) == 6
    assert {cards for cards in chances if chances[cards] < 1} == {("G2", "G3"), ("A1", "G3")}


def test_an_unseen_policy_is_drawn_by_the_model_and_taken_to_be_accepted():
    view, rng = after("sail G2 hide A1"), Random(1)

    def policies(model):
        return {sample_world(view, rng, model).state.ships[0].policy for _ in range(40)}

    assert policies(lambda view, move: move.level == "low") == {"low"}
    assert len(policies(None)) == 4
