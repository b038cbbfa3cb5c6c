import h5py
import numpy as np

import kaname
from base import CASE, SHORT, InScratch


def velocities(simulation):
    return np.array([simulation.sample()["surface"].velocity for _ in simulation])


class Stepping(InScratch):
    def test_simulations_follow_each_other_and_bad_input_beside_h5py(self):
        table = self.shake("out").receivers["surface"]
        expected = np.column_stack([table["vx"], table["vy"], table["vz"]])[1:]
        with h5py.File("own.h5", "w") as own:
            for turn in range(2):
                with self.assertRaisesRegex(kaname.InputError, "outside the mesh"):
                    kaname.Simulation(CASE, set={"receiver.0.at": [1e3, 0]})
                with kaname.Simulation(self.tables(), set=SHORT) as simulation:
                    own[str(turn)] = velocities(simulation)
                    with self.assertRaisesRegex(kaname.InputError, "0 steps left"):
                        simulation.advance()
                np.testing.assert_allclose(own[str(turn)], expected, rtol=1e-11)
        with self.assertRaisesRegex(kaname.InputError, "closed"):
            simulation.sample()
        self.assertEqual(self.shake("after", ranks=2).summary["ranks"], 2)

    def test_a_watched_node_has_that_nodes_motion(self):
        with kaname.Simulation(CASE) as simulation:
            nodes = simulation.nodes()
            self.assertEqual(nodes.size, simulation.dofs)
            simulation.watch("node", nodes[7])
            simulation.advance(10)
            for sampled, of_nodes in zip(simulation.sample()["node"], simulation.node_motion(), strict=True):
                np.testing.assert_allclose(sampled, of_nodes[7], rtol=1e-6)

    def test_a_failed_step_keeps_the_last_state(self):
        with kaname.Simulation(CASE, set={"solver.preset": "pcge", "solver.max_iterations": 1}) as simulation:
            with self.assertRaises(kaname.SolutionError):
                simulation.advance()
            self.assertEqual(simulation.steps_done, 0)

    def test_ranks_of_mpi4py_step_and_run_together_or_apart(self):
        self.script(
            """
from mpi4py import MPI
import numpy as np, kaname
world = MPI.COMM_WORLD
ends = []
for comm in (world, world.Split(world.rank), None):
    pending = world.irecv(source=1 - world.rank, tag=1)
    with kaname.Simulation(CASE, comm, set=SHORT) as simulation:
        simulation.advance(simulation.steps)
        ends.append(simulation.sample()["surface"].velocity)
        assert (comm or world).allreduce(simulation.nodes().size) == simulation.dofs
    world.send("mine", dest=1 - world.rank, tag=1)
    assert pending.wait() == "mine"
np.testing.assert_allclose(ends[0], ends[1], atol=2e-3 * abs(ends[1]).max())
result = kaname.run(CASE, "together", set=SHORT)
assert result.summary["ranks"] == 2
np.testing.assert_allclose(result.receivers["surface"]["vx"][-1], ends[2][0], rtol=1e-11)
assert kaname.run(CASE, f"own-{world.rank}", set=SHORT, comm=MPI.COMM_SELF).summary["ranks"] == 1
for bad in ({"motion.scale": 1 + world.rank}, {"motion.x": "absent.AT2"}):
    try:
        kaname.Simulation(CASE, set=bad)
        raise AssertionError(bad)
    except kaname.InputError:
        pass
left_open = kaname.Simulation(CASE)
MPI.Finalize()
""",
            ranks=2,
        )
