"""Where a model runs, and in which precision."""

import torch

from tlinker.errors import TlinkerError
from tlinker.models.device_names import DEVICES


def choose_device(name: str) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name not in DEVICES:
        raise TlinkerError(f"there is no device {name!r}. Choose from {', '.join(DEVICES)}.")
    if name == "auto":
        return torch.device(next(kind for kind, found in present.items() if found))
    if not present[name]:
        raise TlinkerError(f"torch {torch.__version__} finds no {name} device here. Use --device auto or cpu.")
    return torch.device(name)


def precision_of(device: torch.device) -> torch.dtype:
    """bfloat16 only where the hardware has it: emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        abilities = torch.cpu.get_capabilities()
        native = device.type == "cpu" and any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if native else torch.float32


def with_float64(device: torch.device) -> torch.device:
    """Hyperbolic layers need float64, which Apple's GPUs lack."""
    return torch.device("cpu") if device.type == "mps" else device
