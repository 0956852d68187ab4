"""The club's step: whatever it has to start, ask or announce by now."""

from pbem.club.duties import DUTIES, Duty
from pbem.service.service import Service
from pbem.service.sweep import handled_until


def club(service: Service) -> None:
    if service.settings.club:
        for duty in DUTIES:
            while not service.stopping.is_set() and _do(service, duty):
                pass


def _do(service: Service, duty: Duty) -> bool:
    with service.transaction() as uow:
        horizon = handled_until(uow)
        return horizon is not None and duty(uow, horizon)
