import numpy as np
import pytest
from liblinear import liblinearutil

from tlinker import TlinkerError
from tlinker.models.linear import LinearClassifier


def sample(classes):
    random = np.random.default_rng(classes)
    matrix = random.normal(size=(80, 4))
    labels = (matrix[:, :classes] + random.normal(size=(80, classes))).argmax(axis=1)
    return matrix, labels, [dict(zip("abcd", row, strict=True)) for row in matrix.tolist()]


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_numpy_gives_liblinear_s_own_probabilities(classes):
    matrix, labels, rows = sample(classes)
    with_bias = np.hstack([matrix, np.ones((len(matrix), 1))]).tolist()
    model = liblinearutil.train(labels.tolist(), with_bias, "-s 0 -c 0.5 -q")
    _, _, expected = liblinearutil.predict([], with_bias, model, "-b 1 -q")
    ours = LinearClassifier.train(rows, [str(label) for label in labels], cost=0.5)
    found = [[ours.probabilities(row)[str(label)] for label in model.get_labels()] for row in rows]
    np.testing.assert_allclose(found, expected, atol=2e-3)


def test_one_label_and_unseen_features():
    assert LinearClassifier.train([{"a": 1}, {}], ["X", "X"], cost=1).probabilities({"new": 1}) == {"X": 1}


def test_saving_changes_no_prediction_and_damage_is_named(tmp_path):
    _, labels, rows = sample(3)
    classifier = LinearClassifier.train(rows, [str(label) for label in labels], cost=1)
    classifier.save(tmp_path / "model")
    assert LinearClassifier.load(tmp_path / "model").probabilities(rows[0]) == classifier.probabilities(rows[0])
    (tmp_path / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(TlinkerError, match="'model' is missing or damaged"):
        LinearClassifier.load(tmp_path / "model")
