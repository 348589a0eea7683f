"""bura.v1.AdminService: what staff do."""
