import contextlib
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
from pelicun.assessment import Assessment

from base import InScratch

STATES = ["p_slight", "p_moderate", "p_extensive", "p_complete"]


def pelicuns_chances(demands, component, samples=40_000):
    assessment = Assessment({"PrintLog": False, "Seed": 1, "NonDirectionalMultipliers": {"ALL": 1.0}})
    assessment.demand.load_sample(str(demands))
    assessment.demand.calibrate_model({"ALL": {"DistributionFamily": "empirical"}})
    assessment.demand.generate_sample({"SampleSize": samples})
    assessment.stories = 1
    marginals = {"Units": "ea", "Location": "1", "Direction": "1", "Theta_0": "1"}
    assessment.asset.load_cmp_model({"marginals": pd.DataFrame(marginals, index=[component])})
    assessment.asset.generate_cmp_sample(samples)
    fragilities = "PelicunDefault/Hazus Earthquake - Buildings/fragility.csv"
    assessment.damage.load_model_parameters([fragilities], {component})
    assessment.damage.calculate()
    shares = assessment.damage.ds_model.probabilities().iloc[0].fillna(0)
    return [shares[shares.index.astype(int) >= state].sum() for state in (1, 2, 3, 4)]


class Pelicun(InScratch):
    def test_it_loads_the_demands_and_finds_the_same_damage(self):
        outline = {"type": "Polygon", "coordinates": [[[0, 0], [10, 0], [10, 10], [0, 10], [0, 0]]]}
        known = {"id": "frame", "NumberOfStories": 5, "StructureType": "C1", "YearBuilt": 1960}
        feature = {"type": "Feature", "properties": known, "geometry": outline}
        Path("map.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
        tables = self.tables() | {"box": [], "buildings": {"file": "map.geojson", "model": "stick"}}
        keys = {"ground.size": [24, 24], "time.duration": 1.5, "time.step": 0.02, "motion.pga": 9}
        result = self.shake("out", tables, keys)
        ours = [result.table("buildings")[state][0] for state in STATES]
        self.assertTrue(0.1 < ours[1] < 0.9, ours)
        with contextlib.redirect_stdout(io.StringIO()):
            theirs = pelicuns_chances(result.path("demands/frame.csv"), "STR.C1.M.MC")
        np.testing.assert_allclose(ours, theirs, atol=0.002)
