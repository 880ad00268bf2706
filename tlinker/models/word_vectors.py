"""Small static word vectors, distilled from the input embeddings of a BERT-style model."""

import numpy as np
from numpy.typing import NDArray

DEFAULT_SOURCE = "distilbert/distilbert-base-uncased"


def whole_word_vectors(source: str, size: int) -> tuple[list[str], NDArray[np.float32]]:
    """The source's whole lower-case words, and their first `size` principal components at unit variance."""
    from tlinker.models.hub import load_pretrained

    tokenizer, model = load_pretrained(source, advice="Check its name and the network, or give a folder that holds it.")
    pieces, table = tokenizer.get_vocab(), model.get_input_embeddings().weight.detach().numpy()
    words = sorted((piece for piece in pieces if piece.isascii() and piece.isalpha()), key=pieces.get)
    vectors = table[[pieces[word] for word in words]].astype(np.float64)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    _, directions = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ directions[:, ::-1][:, :size]
    return words, (reduced / reduced.std()).astype(np.float32)
