from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Heartbeat',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=300, unique=True)),
                ('kind', models.CharField(max_length=20)),
                ('device', models.CharField(blank=True, max_length=200)),
                ('seen', models.DateTimeField()),
            ],
        ),
    ]
