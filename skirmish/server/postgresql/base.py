"""Django's PostgreSQL backend, with a pool that recovers at once when the database has been restarted."""

from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Drains the pool at a dead connection. Its own check would try each in turn, sleeping longer each time."""
        connection = super().get_new_connection(conn_params)
        if pool := self.pool:
            try:
                pool.check_connection(connection)
            except self.Database.Error:
                pool.putconn(connection)
                pool.drain()
                return super().get_new_connection(conn_params)
        return connection
