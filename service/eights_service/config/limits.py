"""The server's limits. Each is set by the environment variable EIGHTS_<NAME>, and stated in docs/api.md."""

from dataclasses import dataclass

from eights.arena.uploads import MEGABYTE, BundleLimits


@dataclass(frozen=True, slots=True)
class Limits:
    """The defaults leave room for a class of 500. Limits on a player do not bind an admin."""

    max_body_bytes: int = MEGABYTE
    max_upload_bytes: int = 20 * MEGABYTE
    max_unpacked_bytes: int = 50 * MEGABYTE
    max_json_depth: int = 16
    max_roster_rows: int = 10_000

    max_bots_per_player: int = 50
    max_versions_per_player: int = 1000
    max_source_bytes_per_player: int = 500 * MEGABYTE
    max_stored_bytes_per_player: int = 500 * MEGABYTE

    max_entrants: int = 1000
    max_matches_per_tournament: int = 500_000
    max_games_per_tournament: int = 50_000_000
    max_games_per_player_tournament: int = 100_000
    max_running_tournaments_per_player: int = 5
    max_old_versions_per_ladder_entrant: int = 3
    max_webhooks_per_tournament: int = 5

    max_practice_games_per_user: int = 20
    max_practice_games_per_address: int = 200
    max_guest_practice_games: int = 10_000
    max_practice_days: int = 7

    max_player_requests_per_minute: int = 3000
    max_address_requests_per_minute: int = 120_000
    max_waiters: int = 500

    max_log_bytes: int = 64 * 1024
    max_logs_per_bot: int = 50
    max_faults_per_bot: int = 200

    @property
    def bundles(self) -> BundleLimits:
        return BundleLimits(upload_bytes=self.max_upload_bytes, unpacked_bytes=self.max_unpacked_bytes)


def setting_name(limit: str) -> str:
    """The environment variable that sets a field of Limits, for a refusal to name."""
    return f"EIGHTS_{limit.upper()}"
