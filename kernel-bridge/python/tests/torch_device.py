"""A second device for a CPU build of PyTorch, whose linear algebra can be made to fail."""

import contextlib

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("mock")
torch.mock.get_amp_supported_dtype = lambda: [torch.float16, torch.bfloat16]
_autocast = torch.library.Library("_", "IMPL", "AutocastPrivateUse1")
_autocast.fallback(torch.library.fallthrough_kernel)
DEVICE = torch.device("mock:0")
_PRODUCTS = {"addbmm", "addmm", "addmv", "baddbmm", "bmm", "dot", "mm", "mv", "vdot"}


class OnDevice(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, values):
        made = torch.Tensor._make_wrapper_subclass(
            cls, values.shape, strides=values.stride(), dtype=values.dtype, device=DEVICE
        )
        made.held = values
        return made

    @classmethod
    def __torch_dispatch__(cls, *call):
        raise AssertionError("The device is used outside its block.")


class Device(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        #: What its products and its LAPACK raise, and its copies from and to the host.
        self.computing = self.reading = self.writing = None

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        is_there = any(isinstance(each, OnDevice) for each in tree_leaves((args, kwargs)))
        stays = kwargs["device"].type == DEVICE.type if kwargs.get("device") else is_there
        name = operator.overloadpacket.__name__
        if is_there and (name in _PRODUCTS or "linalg" in name):
            self._raise(self.computing)
        if is_there != stays and str(kwargs.get("device")) != "meta":
            self._raise(self.reading if is_there else self.writing)
        if stays and kwargs.get("device"):
            kwargs["device"] = torch.device("cpu")
        args, kwargs = tree_map_only(OnDevice, lambda each: each.held, (args, kwargs))
        result = operator(*args, **kwargs)
        return tree_map_only(torch.Tensor, OnDevice, result) if stays else result

    @staticmethod
    def _raise(error):
        if error:
            raise type(error)(*error.args)


@contextlib.contextmanager
def device():
    # No thread of autograd's serves this device.
    with torch.autograd.set_multithreading_enabled(False), Device() as mode:
        yield mode
