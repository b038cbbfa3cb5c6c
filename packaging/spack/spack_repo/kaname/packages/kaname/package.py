from pathlib import Path

from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Kaname(CMakePackage, CudaPackage):
    """Implicit, nonlinear simulation of how a city's ground, tunnels and buildings shake together."""

    # The source is the clone that this recipe lies in.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("MIT")

    version("main", branch="main")

    variant("openmp", default=False, description="Threads within a rank")
    variant("city", default=True, description="Read maps with GDAL, and mesh cities with Gmsh")
    variant("python", default=False, description="The Python package")
    variant("build_type", default="Release", values=("Release", "RelWithDebInfo"), description="CMake's")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("mpi", type=("build", "link", "run"))
    depends_on("hdf5@1.10.7:1 +mpi")
    depends_on("metis@5 ~int64")
    depends_on("eigen@3.4")
    depends_on("fmt@9 +pic")
    depends_on("tomlplusplus@3")
    depends_on("nlohmann-json@3.11:")
    depends_on("cli11@2")
    depends_on("libpng@1.6")

    depends_on("kokkos@4.6 +shared cxxstd=20")
    depends_on("kokkos +openmp", when="+openmp")
    depends_on("kokkos +serial ~openmp", when="~openmp")
    depends_on("kokkos ~cuda", when="~cuda")
    with when("+cuda"):
        depends_on("cuda@12")
        depends_on("kokkos +cuda +cuda_lambda +wrapper")
    for architecture in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos cuda_arch={architecture}", when=f"+cuda cuda_arch={architecture}")

    with when("+city"):
        depends_on("gdal@3.6: +geos +sqlite3")
        depends_on("geos@3.11:")
        depends_on("libxml2")
        depends_on("gmsh@4.8: +shared +opencascade ~fltk ~med ~cgns")

    with when("+python"):
        extends("python")
        depends_on("python@3.11:", type=("build", "link", "run"))
        depends_on("py-pybind11@2.10:", type="build")
        depends_on("py-numpy@1.24:", type="run")
        depends_on("py-h5py@3.7:", type="run")

    conflicts("%gcc@:11", msg="kaname needs GCC 12 or later")
    conflicts("cuda_arch=none", when="+cuda", msg="name the GPU, as in cuda_arch=90")

    def cmake_args(self) -> list[str]:
        has_cuda = self.spec.satisfies("+cuda")
        backend = "CUDA" if has_cuda else "OPENMP" if self.spec.satisfies("+openmp") else ""
        # Spack's compiler wrappers choose the processor.
        flags = "-msve-vector-bits=512 -fno-schedule-insns" if self.spec.satisfies("target=a64fx") else ""
        return [
            self.define("CMAKE_CXX_FLAGS_RELEASE", "-O2"),
            self.define("CMAKE_UNITY_BUILD", not has_cuda),
            self.define("KANAME_ARCH_FLAGS", flags),
            self.define("KANAME_BACKEND", backend),
            self.define("KANAME_TESTS", False),
            self.define_from_variant("KANAME_CITY", "city"),
            self.define_from_variant("KANAME_PYTHON", "python"),
        ]

    @run_after("install", when="+python")
    def install_python_package(self) -> None:
        cmake("--install", self.build_directory, "--component", "python", "--prefix", python_platlib)
