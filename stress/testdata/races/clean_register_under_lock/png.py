import registry

registry.register('image', __name__)
