import numpy as np
import obspy

import kaname
from base import CASE, SHORT, InScratch
from support import PROGRAM, STAND_INS

WAVE = np.sin(np.arange(40) / 3) * np.hanning(40)


def trace(channel, data=WAVE, **stats):
    return obspy.Trace(data, {"channel": channel, "delta": 0.01, **stats})


class Motions(InScratch):
    def applied(self, out, motion, **keys):
        table = self.shake(out, motion=motion, set={"time.step": 0.01} | keys).table("input")
        return np.array([table["ax"], table["ay"], table["az"]])

    def test_arrays_are_applied_along_their_axes_and_the_saved_case_repeats_the_run(self):
        applied = self.applied("out", kaname.Motion(y=WAVE, z=list(WAVE[:5]), dt=0.01, units="gal"))
        np.testing.assert_allclose(applied, [0 * WAVE[:21], WAVE[:21] / 100, np.pad(WAVE[:5], (0, 16)) / 100])
        self.call(PROGRAM, "run", "out/case.toml", "--out", "again")
        velocity = kaname.open("out").receivers["surface"]["vy"]
        np.testing.assert_array_equal(kaname.open("again").receivers["surface"]["vy"], velocity)
        motion = kaname.Motion(y=WAVE / 100, z=WAVE[:5] / 100, dt=0.01)
        with kaname.Simulation(CASE, set=SHORT | {"time.step": 0.01}, motion=motion) as simulation:
            simulation.advance(20)
            self.assertAlmostEqual(simulation.sample()["surface"].velocity[1] / velocity[-1], 1, places=4)

    def test_a_stream_keeps_its_directions_and_lags(self):
        stream = obspy.Stream([trace("HNN", starttime=0.03), trace("HNE", 2 * WAVE)])
        applied = self.applied("out", stream, **{"motion.units": "m/s2"})
        np.testing.assert_allclose(applied[:2], [2 * WAVE[:21], np.pad(WAVE[:18], (3, 0))])
        scaled = kaname.Motion.from_obspy(trace("UD2", calib=0.5), "g", calibrate=True)
        np.testing.assert_array_equal(scaled.axes["z"], WAVE / 2)

    def test_what_is_in_doubt_is_refused(self):
        for motion, words in (
            (trace("HNE"), "does not state its unit"),
            (trace("EW", calib=0.5), "calibrate=True"),
            (trace("BHE"), "seismometer"),
            ([trace("HN1"), trace("HN2")], "names no direction"),
            ([trace("HNE"), trace("HNE")], "second trace"),
            ([trace("HNE"), trace("HNN", delta=0.02)], "other times"),
            (trace("HNE", np.ma.masked_greater(WAVE, 0.5)), "gaps"),
            (WAVE, r"Motion\(array"),
        ):
            with self.subTest(words), self.assertRaisesRegex(kaname.InputError, words):
                self.shake("out", motion=motion)
        for samples in ([[1, 2], [3, 4]], [0, np.nan], ["a", "b"], [1j, 2j]):
            with self.assertRaises(kaname.InputError):
                kaname.Motion(samples, dt=0.01)

    def test_a_record_has_its_files_numbers(self):
        path = STAND_INS / "record.AT2"
        (channel,) = kaname.read_record(path).channels
        written = np.array(" ".join(path.read_text().splitlines()[4:]).split(), float)
        np.testing.assert_allclose(channel.si, 9.80665 * written)
        with self.assertRaisesRegex(kaname.InputError, "cannot be read"):
            kaname.read_record("absent.AT2")
