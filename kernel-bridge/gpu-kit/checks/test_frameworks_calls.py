"""PyTorch's and CuPy's calls on the GPU, which only the real libraries can show."""

import pytest


def need_real(kit, name):
    kit.need_framework(name)
    if kit.machine["gpu"]["isSimulated"]:
        pytest.skip("Only a mock of it runs on the simulated GPU.")


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_a_frameworks_solve_is_redone(kit, open_notebook, figures, name):
    need_real(kit, name)
    kit.need_gpu_to_fill()
    mine, other = open_notebook("analysis"), open_notebook("training")
    mine.run(f"""
        framework = FRAMEWORKS[{name!r}]()
        a, b = np.tri(300) + 100 * np.eye(300), np.ones(300)
        A, B = framework.put(a), framework.put(b)
        framework.allocate(256 * MIB);
    """)
    if name == "torch":
        mine.run("B.requires_grad_(); ones = framework.put(b)")
    other.run("driver.take()")
    run = mine.run("%%linalg\nx = framework.xp.linalg.solve(A, B)")
    (call,) = run.reports[0]["calls"]
    figures["call"] = call
    if not call["reason"]:
        pytest.skip("The framework solved although no memory was free.")
    if name == "torch":
        mine.run("x.backward(ones); x = x.detach()")
        assert mine.value("np.allclose(a.T @ framework.get(B.grad), b)")
    assert mine.value("np.allclose(a @ framework.get(x), b)")
    assert mine.value("linalg_bridge.status()['lastCall']['isFallback']")


@pytest.mark.parametrize("name", ["torch"])
def test_a_sparse_solve_has_its_gradient_on_the_gpu(kit, open_notebook, name):
    need_real(kit, name)
    notebook = open_notebook("analysis")
    notebook.run("""
        %%linalg --always
        import torch
        from support import poisson

        framework, A = FRAMEWORKS["torch"](), poisson(50).tocsr()
        *indices, values, b = map(framework.put, (A.indptr, A.indices, A.data, np.ones(2500)))
        x = torch.sparse.spsolve(torch.sparse_csr_tensor(*indices, values.requires_grad_()), b)
    """)
    notebook.run("x.sum().backward()")
    assert notebook.value("x.is_cuda and np.allclose(A @ framework.get(x.detach()), 1)")
    assert notebook.value("torch.allclose(values.grad @ values, -x.sum())")


@pytest.mark.parametrize("name", ["torch"])
def test_a_sticky_error_is_not_hidden(kit, open_notebook, figures, name):
    need_real(kit, name)
    notebook = open_notebook("analysis")
    notebook.run("import torch; a = torch.eye(2, device='cuda'); at = torch.tensor([9]).cuda()")
    run = notebook.kernel.run("%%linalg\na[at]\nc = (a @ a).cpu()")
    figures["error"] = run.traceback[-300:]
    assert run.status == "error"
    assert not any(each["reason"] for report in run.reports for each in report["calls"])
