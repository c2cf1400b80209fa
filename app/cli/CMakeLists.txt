gridlens_part(cli USES gridlens_ui CLI11::CLI11 nlohmann_json::nlohmann_json)
