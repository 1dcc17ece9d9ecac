"""What the tests of truewarp-mpi share."""

import os
import shutil
import subprocess
import unittest

from command import BUILD

PROGRAM = BUILD / "truewarp-mpi"
# Open MPI needs leave to run as root, and with more ranks than cores.
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_pml": "ob1",  # which skips the search for network cards
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


def mpirun(ranks, *arguments):
    command = ["mpirun", "-n", str(ranks), PROGRAM, *arguments]
    return subprocess.run(
        command, input=b"", capture_output=True, env=ENVIRONMENT, check=False, timeout=300
    )


def main():
    if PROGRAM.exists() and shutil.which("mpirun"):
        unittest.main()
    else:
        print("skipped: there is no MPI; run scripts/install-packages mpi")
