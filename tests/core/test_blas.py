from threadpoolctl import threadpool_info, threadpool_limits

from sourcewise.core.blas import one_blas_thread


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_overlapping_jobs_have_one_thread_and_give_the_rest_back():
    with threadpool_limits(2, user_api="blas"):
        before = blas_threads()
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert 1 in blas_threads()
        assert blas_threads() == before
