from peirce_contracts.event import Event, build_event, upcaster


class SampleWeighed(Event):
    type = "peirce.sample.measured"
    version = 2
    milligrams: int


@upcaster("peirce.sample.measured", from_version=1)
def to_milligrams(fields):
    return {"milligrams": fields["grams"] * 1000}


assert build_event("peirce.sample.measured", 1, {"grams": 2}).milligrams == 2000
