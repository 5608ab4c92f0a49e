from tests.smtp_server import smtp

__all__ = ["smtp"]
