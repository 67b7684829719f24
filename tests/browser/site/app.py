from memory_manager.demo.app import app
from memory_manager.demo.discovery import modules_in
from tests.browser.site import pages

for module in modules_in(pages):
    for route, page in module.PAGES.items():
        app.add_page(page, route=route, title=f"Test page {route}")
