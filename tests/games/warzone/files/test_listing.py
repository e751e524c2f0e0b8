"""Which game `sim army` takes a spreadsheet for."""

import pytest

import sim


def test_a_list_of_stock_names_alone_is_for_warzone(tmp_path):
    (file := tmp_path / "stock.csv").write_text("Unité;Figurine;Nombre\nA;leader;1\nA;trooper;4\n")
    read = sim.army(file).to_dict()
    assert (read["experiment"], read["models"]) == ("warzone", 5)


@pytest.mark.parametrize("name", ["Leader", "Rhino"])
def test_a_40k_vehicle_is_not_taken_for_a_stock_figure(tmp_path, name):
    (file := tmp_path / "tank.csv").write_text(
        f"Unit;Count;Points;BS;Front;Side;Rear\n{name};1;50;4;11;11;10\n"
    )
    assert sim.army(file).to_dict()["experiment"] == "mission"
