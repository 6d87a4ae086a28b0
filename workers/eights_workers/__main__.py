"""What `eights-server worker` becomes."""

from eights_service.config.settings import Settings
from eights_workers.main import main

main(Settings.from_env())
